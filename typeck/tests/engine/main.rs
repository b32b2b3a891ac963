//! The solver and the engine, on programs that the front end lowers with the embedded standard library.

#[path = "../../src/mir/bit_set.rs"]
#[allow(dead_code, reason = "only its tests run here")]
mod bit_set;
mod cache;
mod edits;
mod goals;
mod mir;
mod opaques;
mod support;
mod traits;
