fn seats(guests: &[String]) -> /*^*/impl Iterator<Item = usize> {
    0..guests.len()
}

fn long_lines<'text>(text: &'text str, sample: &str) -> /*^*/impl Iterator<Item = &'text str> {
    let limit = sample.len();
    text.lines().filter(move |line| line.len() > limit)
}

struct Page<'book>(Vec<u8>, &'book str);
impl<'book> Page<'book> {
    fn bytes(&self) -> /*^*/impl Sized {
        self.0.iter()
    }
}
