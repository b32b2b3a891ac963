//@ edition: 2024
// A tree walk recurses inside a closure and boxes the result.
pub struct Node {
    pub value: u8,
    pub children: Vec<Node>,
}

impl Node {
    pub fn values(&self) -> impl Iterator<Item = u8> {
        //                  ^ hidden: Chain<Once<u8>, FlatMap<Iter<'_, Node>, Box<dyn Iterator<Item = u8>>, {closure@11:51}>>
        let below = self.children.iter().flat_map(|child| Box::new(child.values()) as Box<dyn Iterator<Item = u8>>);
        std::iter::once(self.value).chain(below)
    }
}
