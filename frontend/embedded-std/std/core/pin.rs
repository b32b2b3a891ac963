use crate::shorthand::common::*;

#[lang = "pin"]
#[fundamental]
#[derive(Clone, Copy, Debug)]
pub struct Pin<Ptr>(#[doc(hidden)] pub Ptr);

impl<Ptr: Deref> Pin<Ptr> {
    pub fn new(pointer: Ptr) -> Pin<Ptr> where Ptr::Target: Unpin;
    #[lang = "new_unchecked"]
    pub unsafe fn new_unchecked(pointer: Ptr) -> Pin<Ptr>;
    pub fn as_mut(&mut self) -> Pin<&mut Ptr::Target> where Ptr: DerefMut;
    pub fn as_ref(&self) -> Pin<&Ptr::Target>;
}

impl<'a, T: ?Sized> Pin<&'a mut T> {
    pub fn get_mut(self) -> &'a mut T where T: Unpin;
    pub unsafe fn get_unchecked_mut(self) -> &'a mut T;
}

/// Its argument lives on as a temporary of the statement around it.
pub macro pin($value:expr $(,)?) {
    $crate::pin::Pin::<&mut _> { 0: &mut { $value } }
}

derefs! { [Ptr: Deref] Pin<Ptr> => Ptr::Target; }

impls! {
    [Ptr: DerefMut<Target: Unpin>] Pin<Ptr>: DerefMut;
    [Ptr: CoerceUnsized<U>, U] Pin<Ptr>: CoerceUnsized<Pin<U>>;
    [Ptr: Display] Pin<Ptr>: Display;
}
