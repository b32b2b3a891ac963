pub mod folders;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace()
}

pub fn größe(count: u32) -> impl Copy {
    if count == 0 {
        return 0_u64;
    }
    u64::from(count)
}

pub fn initials<'name>(name: &'name str) -> impl Iterator<Item = char> + use<'name> {
    name.chars()
}

pub mod upload;
