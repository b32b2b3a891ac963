use crate::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Duration(u64, u32);

impl Duration {
    pub const ZERO: Duration;
    pub fn from_micros(micros: u64) -> Duration;
    pub fn from_millis(millis: u64) -> Duration;
    pub fn from_secs(secs: u64) -> Duration;
    pub fn as_millis(&self) -> u128;
    pub fn as_secs(&self) -> u64;
    pub fn as_secs_f64(&self) -> f64;
}

impl Add for Duration { type Output = Duration; }
impl Sub for Duration { type Output = Duration; }
impl Mul<u32> for Duration { type Output = Duration; }
