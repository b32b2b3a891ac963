trait Gauge {
    fn reading(&self) -> u8 { 0 }
}

struct Dial;
impl Gauge for Dial {}
impl Dial {
    fn reading(&self) -> f64 { 0.5 }
}

fn calibrate(passes: u8) -> (impl Gauge, Option</*^*/impl Copy>) {
    if passes == 0 {
        return (Dial, None);
    }
    (Dial, Some(calibrate(passes - 1).0.reading()))
}

fn negate(n: u8) -> /*^*/impl std::ops::Neg<Output = i32> {
    if n > 0 {
        let _ = -negate(n - 1);
    }
    1i32
}
