// One type spelled two ways, one error under two codes, and a silence that rests on an unknown.
use std::fmt::Debug;

fn revision(number: u32) -> (impl Debug, Option<impl Debug>) {
    let previous = if number > 0 { Some(revision(number - 1).0) } else { None };
    ('r', previous)
}

fn total(prices: &[u32]) -> impl Copy {
    prices.iter().sum()
}

fn unsure(n: u8) -> impl Debug {
    frobnicate(unsure(n - 1))
}
