//@ edition: 2024
// A generic caller sees only the trait's opaque, even where the method has a default body.
pub trait Menu {
    fn dishes(&self) -> impl Iterator<Item = &str> {
        //              ^ hidden: IntoIter<&str, 1>
        ["soup"].into_iter()
    }
}

pub fn first_two<M: Menu>(menu: &M) -> impl Iterator<Item = &str> {
    //                                 ^ hidden: Take<impl Iterator<Item = &str>>
    menu.dishes().take(2)
}
