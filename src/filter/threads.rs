//! Rewrites chunks on several threads, and writes them in the order in which they were read.
//!
//! Each thread reads a chunk, rewrites it, waits for its turn and writes it. No thread is kept
//! for reading or writing, and the first works alone until the input proves worth sharing.

use alloc::vec::Vec;
use core::num::NonZero;
use std::io::{self, Read, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::Filter;
use super::chunks::{Chunk, Chunks};
use super::rewrite::Rewriter;

/// Bytes of symbols that the first thread reads before it starts the others.
const WORTH_SHARING: usize = 64 << 10;
/// More threads than this would only wait for their turn to read or write.
const MOST_THREADS_UNASKED: usize = 8;
/// Bytes of output that a thread holds back while it is not its turn.
const MOST_HELD: usize = 1 << 20;
/// A piece this long is written from where it lies, if nothing is waiting before it.
const WORTH_NO_COPY: usize = 32 << 10;
/// Ample for a debug build too. Only the pages that are touched cost memory.
const STACK_PER_LEVEL: usize = 16 << 10;

pub(super) fn run(
    filter: &Filter,
    chunks: Chunks<impl Read + Send>,
    output: impl Write + Send,
) -> io::Result<()> {
    let pipeline = Pipeline {
        filter,
        source: Mutex::new(Source { chunks, next: 0 }),
        sink: Sink {
            state: Mutex::new(SinkState { output, turn: 0, failure: None }),
            turn_passed: Condvar::new(),
        },
    };
    thread::scope(|scope| {
        let mut symbol_bytes = 0;
        pipeline.work(|replaced| {
            if symbol_bytes < WORTH_SHARING {
                symbol_bytes += replaced;
                if symbol_bytes >= WORTH_SHARING {
                    pipeline.start_others(scope);
                }
            }
        });
    });
    let failure = lock(&pipeline.sink.state).failure.take();
    failure.map_or(Ok(()), Err)
}

struct Pipeline<'a, R, W> {
    filter: &'a Filter,
    source: Mutex<Source<R>>,
    sink: Sink<W>,
}

struct Source<R> {
    chunks: Chunks<R>,
    /// The number of the next chunk.
    next: u64,
}

struct Sink<W> {
    state: Mutex<SinkState<W>>,
    turn_passed: Condvar,
}

struct SinkState<W> {
    output: W,
    /// The number of the chunk that may be written.
    turn: u64,
    /// The first error, which stops every thread.
    failure: Option<io::Error>,
}

impl<R: Read + Send, W: Write + Send> Pipeline<'_, R, W> {
    fn start_others<'scope>(&'scope self, scope: &'scope thread::Scope<'scope, '_>) {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = self.filter.jobs.map_or_else(|| cores().min(MOST_THREADS_UNASKED), NonZero::get);
        let levels = self.filter.options.limits.depth.max(64) as usize;
        for _ in 1..jobs {
            let builder = thread::Builder::new().stack_size(levels.saturating_mul(STACK_PER_LEVEL));
            // Threads only add speed, so the work goes on with as many as the system gives.
            if builder.spawn_scoped(scope, || self.work(|_| {})).is_err() {
                break;
            }
        }
    }

    /// Takes chunks until none is left, telling `rewrote` the bytes of symbols in each.
    fn work(&self, mut rewrote: impl FnMut(usize)) {
        let mut rewriter = Rewriter::new(self.filter);
        let mut chunk = Chunk::default();
        let mut held = Vec::new();
        loop {
            let (number, read) = {
                let mut source = lock(&self.source);
                source.next += 1;
                (source.next - 1, source.chunks.next(&mut chunk))
            };
            let mut turn = Turn { sink: &self.sink, number, held: &mut held };
            let result = match read {
                Ok(false) => return,
                Ok(true) => rewriter.rewrite(&chunk, &mut turn, None),
                Err(error) => Err(error),
            };
            match result.and_then(|replaced| turn.flush().map(|()| replaced)) {
                Ok(replaced) => rewrote(replaced),
                Err(error) => {
                    turn.wait().failure.get_or_insert(error);
                    return;
                }
            }
        }
    }
}

/// The output of one chunk. Dropping it lets the next chunk be written.
struct Turn<'a, W> {
    sink: &'a Sink<W>,
    number: u64,
    held: &'a mut Vec<u8>,
}

impl<'a, W> Turn<'a, W> {
    fn wait(&self) -> MutexGuard<'a, SinkState<W>> {
        let state = lock(&self.sink.state);
        let state = self.sink.turn_passed.wait_while(state, |state| state.turn < self.number);
        state.unwrap_or_else(PoisonError::into_inner)
    }
}

impl<W: Write> Turn<'_, W> {
    /// Writes what was held back, then `piece`.
    fn write_through(&mut self, piece: &[u8]) -> io::Result<()> {
        let mut state = self.wait();
        if let Some(failure) = &state.failure {
            return Err(failure.kind().into());
        }
        state.output.write_all(self.held)?;
        self.held.clear();
        state.output.write_all(piece)?;
        state.output.flush()
    }
}

impl<W: Write> Write for Turn<'_, W> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        let is_alone = self.held.is_empty() && piece.len() >= WORTH_NO_COPY;
        if is_alone || self.held.len() + piece.len() > MOST_HELD {
            self.write_through(piece)?;
        } else {
            self.held.extend_from_slice(piece);
        }
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_through(&[])
    }
}

impl<W> Drop for Turn<'_, W> {
    fn drop(&mut self) {
        self.wait().turn += 1;
        self.sink.turn_passed.notify_all();
    }
}

/// A panic in the caller's reader or writer comes out of the scope, and need not be repeated here.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
