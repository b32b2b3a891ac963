//@ edition: 2021
// What an `async move` block names is gone from the code around it, and from the next turn of a loop.
pub fn greet(name: String) -> usize {
    let _greeting = async move { drop(name) };
    name.len()
    //~ error E0382: borrow of moved value: `name`
}

pub fn greet_often(name: String) {
    for _ in [1, 2] {
        let _greeting = async move { name.len() };
        //~ error E0382: use of moved value: `name`
    }
}
