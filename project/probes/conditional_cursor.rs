//! Polonius as rustc has it under `-Zpolonius=next` rejects this. A more precise borrow checker does not.

use alloc::boxed::Box;

pub struct Link(Option<Box<Link>>);

pub fn cut_last(mut cursor: &mut Option<Box<Link>>) {
    while let Some(link) = cursor.as_mut() {
        if link.0.is_none() {
            break;
        }
        cursor = &mut link.0;
    }
    *cursor = None;
}
