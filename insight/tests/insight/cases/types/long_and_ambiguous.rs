mod disk {
    pub struct Error;
}
mod net {
    pub struct Error;
}

fn namesakes() -> impl Sized { (disk::Error, net::Error) }
fn one_alone() -> impl Sized { disk::Error }

fn long(text: &str) -> impl Sized {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).enumerate().zip(text.chars().rev())
}

fn twice<T: Copy>(value: T) -> (T, T, T) { (value, value, value) }
fn huge() -> impl Sized { twice(twice(twice(twice(twice(twice(1u8)))))) }
