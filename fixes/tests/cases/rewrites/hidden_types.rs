use std::rc::Rc;

mod shelf {
    pub struct Book;
    struct Secret;
    pub fn secret() -> impl Sized {
        Secret
    }
}

pub fn bytes(data: &[u8]) -> /*^*/impl Iterator<Item = &u8> + Send {
    data.iter()
}

pub fn book() -> /*^*/impl Sized {
    Rc::new(shelf::Book)
}

pub fn another_opaque() -> /*^*/impl Sized + Send {
    shelf::secret()
}

pub fn second_of_two(_a: &u8, b: &u8) -> /*^*/impl Sized + Send + 'static {
    let _ = b;
    || ()
}

pub fn lifetime_without_a_name(a: &u8, b: &u8) -> /*^*/impl Sized + Send {
    (a, b)
}

pub trait Named {
    fn name(&self) -> u8 {
        0
    }
}

pub struct Alias;
impl Named for Alias {}
impl Named for &Alias {}

impl Alias {
    pub fn name(&self) -> u8 {
        1
    }
}

pub fn has_its_own_method() -> /*^*/impl Named + Send {
    Alias
}

pub fn points_to_one() -> /*^*/impl Named + Send {
    &Alias
}

pub fn promises_no_method() -> /*^*/impl Sized + Send {
    Alias
}
