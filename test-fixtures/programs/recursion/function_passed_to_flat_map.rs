//@ edition: 2021
// A function that is handed to an adapter passes its opaque through a projection, which is no defining use.
pub struct Menu {
    entries: Vec<Menu>,
    key: char,
}

pub fn keys(menu: &Menu) -> impl Iterator<Item = char> + '_ {
    //                      ^ hidden: Chain<Once<char>, Box<dyn Iterator<Item = char>>>
    let below: Box<dyn Iterator<Item = char>> = Box::new(menu.entries.iter().flat_map(keys));
    std::iter::once(menu.key).chain(below)
}
