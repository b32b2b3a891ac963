//@ edition: 2021
// The opaque is the pointee of the returned reference, and may be unsized.
use std::fmt::Debug;

pub fn payload(packet: &(u8, String)) -> &(impl Debug + ?Sized) {
    //                                     ^ hidden: str
    packet.1.as_str()
}
