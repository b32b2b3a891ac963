pub fn stall() -> impl Sized {
    let delivery = harvest::crated(harvest::Apple);
    (delivery, true)
}

#[cfg(test)]
mod tests {
    fn sample() -> impl Copy {
        1.5f32
    }
}
