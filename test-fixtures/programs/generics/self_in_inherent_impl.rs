//@ edition: 2021
// `Self` in the hidden type is spelled with the impl's parameters.
pub struct Stack<T>(Vec<T>);

impl<Item> Stack<Item> {
    pub fn frozen(self) -> impl Sized {
        //                 ^ hidden: Rc<Stack<Item>>
        std::rc::Rc::<Self>::new(self)
    }
}
