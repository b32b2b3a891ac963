//@ edition: 2021
// `#[cfg]` removes an element that went through a macro.
macro_rules! list { ($($element:expr),*) => { [$($element),*] }; }

pub fn backends() -> impl Sized {
    //               ^ hidden: [char; 1]
    list![
        'a',
        #[cfg(any())]
        'b'
    ]
}
