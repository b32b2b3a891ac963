//@ edition: 2024
// A caller awaits a call of an `impl AsyncFnMut`.
fn ticker() -> impl AsyncFnMut() -> u32 {
    //         ^ hidden: {async closure@6:5}
    let mut ticks = 0;
    async move || {
        ticks += 1;
        ticks
    }
}

pub async fn first_tick() -> impl Copy {
    //                       ^ hidden: u32
    ticker()().await
}
