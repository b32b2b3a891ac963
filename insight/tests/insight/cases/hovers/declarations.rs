#![feature(type_alias_impl_trait)]

fn words(text: &str, min: usize) -> /*^*/impl Iterator<Item = &str> {
    text.lines().filter(move |word| word.len() >= min)
}

fn lengths(text: &str) -> impl /*^*/Iterator<Item = usize> {
    words(text, 4).map(|word| word.len())
}

fn counter(count: &mut u32, name: String) -> /*^*/impl FnMut() -> usize {
    move || {
        *count += 1;
        name.len()
    }
}

type /*^*/Ticket = impl Copy;

#[define_opaque(Ticket)]
fn /*^*/issue(lucky: bool) -> Ticket {
    if lucky {
        return 7u32;
    }
    1
}
