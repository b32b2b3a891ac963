#![feature(type_alias_impl_trait)]

fn repeat<T: Clone>(value: T) -> impl Iterator<Item = T> {
    std::iter::once(value)
}

type Id = impl Copy;

#[define_opaque(Id)]
fn id() -> Id {
    1u64
}

struct User {
    /*^*/id: Id,
}

fn caller(/*^*/known: Id, user: User) {
    let /*^*/maybe = Some(/*^*/repeat('x'));
    let /*^*/plain = 1u8;
    user./*^*/id;
}
