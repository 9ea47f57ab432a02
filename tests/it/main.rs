//! End-to-end tests, in one binary so that the models are linked once.

mod accounting;
mod batch;
mod book_problems;
mod book_structure;
mod books;
mod command;
mod desktop;
mod diagrams;
mod documents;
mod editing_properties;
mod edits;
mod notation;
mod outputs;
mod pdfs;
mod properties;
#[cfg(feature = "review")]
mod review;
mod round;
mod sheets;
mod store;
mod sturdy;
mod support;
mod texts;
