use std::fmt::Debug;

fn token() -> impl Debug {
    String::new()
}

fn duplicate(_value: impl Clone) {}

fn reads_a_field() {
    token().0;
}

fn needs_a_bound() {
    duplicate(token());
}

fn needs_the_type() -> String {
    token()
}
