//! The solver and the engine, on programs that the front end lowers with the embedded standard library.

mod cache;
mod edits;
mod goals;
mod mir;
mod opaques;
mod support;
mod traits;
