//@ edition: 2021
// A caller of a known impl sees the concrete type that the impl names.
pub trait Named {
    fn name(&self) -> impl Sized;
}

impl Named for bool {
    fn name(&self) -> String {
        self.to_string()
    }
}

pub fn name_length() -> impl Copy {
    //                  ^ hidden: usize
    true.name().len()
}
