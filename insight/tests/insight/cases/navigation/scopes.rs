#![feature(type_alias_impl_trait, impl_trait_in_assoc_type)]

struct Pair<T>(T, T);
struct Coin;

fn coins(empty: bool) -> /*^*/impl Sized {
    if empty {
        return Pair(Coin, Coin);
    }
    Pair(Coin, Coin)
}

async fn wait() {}

type Ticket = impl Copy;

#[define_opaque(Ticket)]
fn issue() -> Ticket {
    || ()
}

fn pass_along(/*^*/ticket: Ticket) -> Ticket {
    ticket
}

trait Source {
    type Item;
    fn item() -> Self::Item;
    fn label() -> /*^*/impl Copy;
}

impl Source for Coin {
    type Item = impl Sized;
    fn item() -> Self::Item {}
    fn label() -> impl Copy {
        'c'
    }
}
