use std::fmt::Debug;
use std::ops::Deref;

fn counter(n: u32) -> impl Deref<Target = u32> {
    let value = if n == 0 { 0 } else { *counter(n - 1) + 1 };
    Box::new(value)
}

trait Packed {}
impl Packed for Vec<u8> {}
fn ship(_parcel: impl Packed) {}

fn padded(rounds: u8) -> impl Debug {
    if rounds > 0 {
        ship(padded(rounds - 1));
    }
    vec![0u8]
}

trait Gauge {
    fn reading(&self) -> u8 { 0 }
}
struct Dial;
impl Gauge for Dial {}
impl Dial {
    fn reading(&self) -> f64 { 0.5 }
}

fn calibrate(passes: u8) -> (impl Gauge, Option<impl Copy>) {
    if passes == 0 {
        return (Dial, None);
    }
    let (previous, _) = calibrate(passes - 1);
    (Dial, Some(previous.reading()))
}
