//@ edition: 2021
// Both solvers accept this, but one picks the trait method and the other the inherent method, so the second hidden type differs.
pub trait Gauge {
    fn reading(&self) -> u8 { 0 }
}

pub struct Dial;
impl Gauge for Dial {}
impl Dial {
    pub fn reading(&self) -> f64 { 0.5 }
}

pub fn calibrate(passes: u8) -> (impl Gauge, Option<impl Copy>) {
    //                           ^ hidden: Dial
    //                                              ^ hidden[old]: u8
    //                                              ^ hidden[next]: f64
    if passes == 0 {
        return (Dial, None);
    }
    let (previous, _) = calibrate(passes - 1);
    (Dial, Some(previous.reading()))
}
