use std::rc::Rc;

fn spawn(_task: impl Send) {}

async fn pause() {}

macro_rules! start {
    ($value:expr) => {
        spawn(async {
            let _held = $value;
            pause().await;
        })
    };
}

macro_rules! hand_over {
    ($task:expr) => {
        spawn($task)
    };
}

fn only_one_call_is_wrong() {
    start!(1u8);
    start!(Rc::new(1u8));
}

fn shared() -> impl Sized {
    Rc::new(1u8)
}

fn the_argument_is_the_users() {
    hand_over!(shared());
}
