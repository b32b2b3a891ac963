//@ edition: 2021
// Each kind of cast gives the hidden type its target.
pub enum Signal {
    Stop,
}

fn halve(value: u8) -> u8 {
    value / 2
}

pub fn views(byte: &u8) -> impl Copy {
    //                     ^ hidden: (isize, char, *const u8, fn(u8) -> u8, f32)
    (Signal::Stop as isize, *byte as char, byte as *const u8, halve as fn(_) -> _, 1 as f32)
}
