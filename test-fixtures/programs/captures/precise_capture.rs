//@ edition: 2024
// A `use<..>` bound keeps the lifetime that the hidden type needs and leaves out the other, so the result outlives the second argument.
pub fn long_lines<'text>(
    text: &'text str,
    sample: &str,
) -> impl Iterator<Item = &'text str> + use<'text> {
   //^ hidden: Filter<Lines<'text>, {closure@9:25}>
    let limit = sample.len();
    text.lines().filter(move |line| line.len() > limit)
}

pub fn count_long(text: &str) -> usize {
    let lines = {
        let sample = "x".repeat(80);
        long_lines(text, &sample)
    };
    lines.count()
}
