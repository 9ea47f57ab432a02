#![allow(unused)]
mod diagram; mod error; pub mod finding; mod infer; pub mod input; mod options; pub mod sheet; mod vision;
