//! Waiting for several steps at once. Each is polled every time, as a follower has no wakers.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

pub(super) enum First<L, R> {
    Left(L),
    Right(R),
}

/// Whichever ends first, and `left` if both can. The other is dropped.
pub(super) async fn first<L, R>(
    left: impl Future<Output = L>,
    right: impl Future<Output = R>,
) -> First<L, R> {
    let (mut left, mut right) = (pin!(left), pin!(right));
    poll_fn(|context| match left.as_mut().poll(context) {
        Poll::Ready(result) => Poll::Ready(First::Left(result)),
        Poll::Pending => right.as_mut().poll(context).map(First::Right),
    })
    .await
}

/// Runs both to their ends, or until one fails.
pub(super) async fn both<E>(
    left: impl Future<Output = Result<(), E>>,
    right: impl Future<Output = Result<(), E>>,
) -> Result<(), E> {
    let (mut left, mut right) = (pin!(left), pin!(right));
    match first(&mut left, &mut right).await {
        First::Left(Ok(())) => right.await,
        First::Right(Ok(())) => left.await,
        First::Left(failure) | First::Right(failure) => failure,
    }
}

enum Task<F: Future> {
    Running(Pin<Box<F>>),
    Done(F::Output),
}

/// Steps of one kind that run side by side.
pub(super) struct Pool<F: Future>(VecDeque<Task<F>>);

impl<F: Future> Pool<F> {
    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, step: F) {
        self.0.push_back(Task::Running(Box::pin(step)));
    }

    /// The result of the step that was pushed first, or `None` if there are none.
    pub async fn next_in_order(&mut self) -> Option<F::Output> {
        poll_fn(|context| if self.0.is_empty() { Poll::Ready(None) } else { self.poll(context, 1).map(Some) })
            .await
    }

    /// The result of any step that has ended.
    pub fn poll_any(&mut self, context: &mut Context) -> Poll<F::Output> {
        self.poll(context, usize::MAX)
    }

    fn poll(&mut self, context: &mut Context, among_first: usize) -> Poll<F::Output> {
        for task in &mut self.0 {
            if let Task::Running(step) = task
                && let Poll::Ready(result) = step.as_mut().poll(context)
            {
                *task = Task::Done(result);
            }
        }
        let done = self.0.iter().take(among_first).position(|task| matches!(task, Task::Done(_)));
        match done.and_then(|index| self.0.remove(index)) {
            Some(Task::Done(result)) => Poll::Ready(result),
            _ => Poll::Pending,
        }
    }
}
