//@ edition: 2021
// A function that is declared inside a type has a body like any other.
pub type Row = [u8; {
    fn shared() -> impl Send {
        //~ error E0277: `Rc<{integer}>` cannot be sent between threads safely
        std::rc::Rc::new(0)
        //~ error[next] E0277: `Rc<{integer}>` cannot be sent between threads safely
    }
    4
}];
