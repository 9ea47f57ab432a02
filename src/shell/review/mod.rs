//! What the review page talks to: the same routes in `scanmate review` and in the browser app.

pub mod api;
mod first_routes;
mod imports;
pub mod reply;
mod round;
mod session;

pub use self::session::Session;
