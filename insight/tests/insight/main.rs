//! The crate's questions, asked as the server asks them, on the embedded standard library.
//!
//! A case is a program in `cases/<topic>/`. Its answers are in the snapshot beside it; run with `INSTA_UPDATE=always`
//! to rewrite them, and read the difference.

mod cases;
mod editing;
mod futures;
mod programs;
mod render;
mod support;
mod verify;
