//@ edition: 2024
// What the value of a `const` block borrows lives for ever. In a plain block it does not.
pub struct Tags(Vec<u8>);

impl Tags {
    const fn none() -> Tags {
        Tags(Vec::new())
    }

    fn each(&self) -> impl Iterator<Item = &u8> {
        self.0.iter()
    }
}

pub fn constant() -> impl Iterator<Item = &'static u8> {
    const { &Tags::none() }.each()
}

pub fn inside_a_tuple() -> impl Iterator<Item = &'static u8> {
    const { (1, &Tags::none()) }.1.each()
}

pub fn temporary() -> impl Iterator<Item = &'static u8> {
    (&Tags::none()).each()
    //~ error E0515: cannot return value referencing temporary value
}
