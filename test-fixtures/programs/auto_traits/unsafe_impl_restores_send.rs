//@ edition: 2021
// A hand-written impl makes the hidden type `Send` despite its field.
pub struct Handle(*mut u8);
unsafe impl Send for Handle {}

fn open() -> impl Sized {
    //       ^ hidden: Handle
    Handle(std::ptr::null_mut())
}

pub fn handles() -> impl Send {
    //              ^ hidden: [impl Sized; 1]
    [open()]
}
