//@ edition: 2024
// Until the end, the result of a call with lifetimes offers only its bounds, and not the hidden type's own methods.
pub struct Gauge;

pub trait Reading {
    fn read(&self) -> u8 {
        0
    }
}

impl Reading for Gauge {}

impl Gauge {
    pub fn read(&self) -> char {
        'g'
    }
}

pub fn gauge(label: &str, depth: u8) -> impl Reading {
    //                                  ^ hidden: Gauge
    if depth == 0 {
        return Gauge;
    }
    let _level: u8 = gauge(label, depth - 1).read();
    Gauge
}
