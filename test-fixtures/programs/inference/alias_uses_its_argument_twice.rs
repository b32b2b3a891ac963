//@ edition: 2021
// The omitted argument is one type, wherever the alias puts it.
pub type Twins<T> = (Option<T>, Vec<T>);

pub fn twins() -> impl Sized {
    //            ^ hidden: (Option<char>, Vec<char>)
    let twins: Twins<_> = (Some('a'), Vec::new());
    twins
}
