fn unresolved() -> impl Sized { (1u8, frobnicate()) }
fn wraps_unknown() -> impl Sized { Some(unresolved()) }
fn unknown_aside() -> impl Sized { frobnicate(); 1u8 }
