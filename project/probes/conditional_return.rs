//! Non-lexical lifetimes keep the loan on the branch that does not return it. Polonius does not.

pub fn first_or_reset(slot: &mut Option<u8>) -> &u8 {
    if let Some(value) = &*slot {
        return value;
    }
    *slot = Some(0);
    &0
}
