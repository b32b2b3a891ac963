//! Compares a type as rustc prints it with a type as we print it.

mod normal_form;

use crate::normal_form::{Lifetimes, normal_form};

/// How close a hidden type comes to the expected one, however each is spelled. The closest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Exact,
    LifetimesDiffer,
    Wrong,
    Unknown,
}

impl Agreement {
    pub fn of(expected: &str, found: Option<&str>) -> Agreement {
        let Some(found) = found else { return Agreement::Unknown };
        let same = |lifetimes| match (normal_form(expected, lifetimes), normal_form(found, lifetimes)) {
            (Some(expected), Some(found)) => expected == found,
            _ => expected == found,
        };
        match (same(Lifetimes::Erase), same(Lifetimes::Keep)) {
            (true, true) => Agreement::Exact,
            (true, false) => Agreement::LifetimesDiffer,
            (false, _) => Agreement::Wrong,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agreement_has_four_grades() {
        assert_eq!(Agreement::of("&'a u8", Some("&'a u8")), Agreement::Exact);
        assert_eq!(Agreement::of("&'a u8", Some("&u8")), Agreement::LifetimesDiffer);
        assert_eq!(Agreement::of("&'a u8", Some("&'a mut u8")), Agreement::Wrong);
        assert_eq!(Agreement::of("Vec<", Some("Box<")), Agreement::Wrong);
        assert_eq!(Agreement::of("&'a u8", None), Agreement::Unknown);
    }
}
