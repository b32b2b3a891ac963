//@ edition: 2021
// The hidden type borrows from `self`, but in this edition the opaque does not capture that lifetime.
pub struct Roster {
    names: Vec<String>,
}

impl Roster {
    pub fn initials(&self) -> impl Iterator<Item = char> {
        //~ error[next] E0700: hidden type for `impl Iterator<Item = char>` captures lifetime that does not appear in bounds
        self.names.iter().filter_map(|name| name.chars().next())
        //~ error[old] E0700: hidden type for `impl Iterator<Item = char>` captures lifetime that does not appear in bounds
    }
}
