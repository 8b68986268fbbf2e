//! A weighted semaphore that no user can exhaust, and whose users take turns.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::timeout;

/// Whose share a call uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum User {
    Name(Arc<str>),
    /// On a server with no tokens.
    Address(IpAddr),
    /// Health checks have shares of their own, since a proxy's must pass while its users wait.
    HealthFrom(IpAddr),
    /// The server's own work, such as expiring sessions.
    Server,
}

/// A user on one connection.
#[derive(Clone, Debug)]
pub struct Claimant {
    pub user: User,
    pub connection: u64,
}

/// Nobody may hold more than they leave free, except for one permit. So one user gets half of the
/// capacity, a second half of the rest, and so on.
///
/// Users who wait take turns. So do the connections of one user, who may be many people behind
/// one address.
pub struct FairSemaphore {
    capacity: usize,
    state: Mutex<State>,
}

struct State {
    free: usize,
    /// Only the users who hold a permit or wait for one.
    holders: HashMap<User, Holder>,
    /// The users who wait, the next one first.
    turns: VecDeque<User>,
    tickets_issued: u64,
}

#[derive(Default)]
struct Holder {
    held: usize,
    releases: u64,
    queue: BTreeMap<Ticket, Waiter>,
    /// The round that is being served. Each connection has at most one ticket in a round.
    round: u64,
    last_round_by_connection: HashMap<u64, u64>,
}

/// A round, and a number that orders the tickets within it.
type Ticket = (u64, u64);

struct Waiter {
    weight: usize,
    wake: oneshot::Sender<()>,
}

impl Holder {
    fn may_take(&self, weight: usize, free: usize) -> bool {
        weight <= free && (self.held == 0 || self.held + weight <= free - weight)
    }
}

/// Gives its weight back when dropped, or leaves the queue if it is still waiting.
pub struct Permit {
    semaphore: Arc<FairSemaphore>,
    user: User,
    weight: usize,
    ticket: Option<Ticket>,
}

impl FairSemaphore {
    pub fn new(capacity: usize) -> Arc<Self> {
        let (holders, turns) = Default::default();
        let state = State { free: capacity, holders, turns, tickets_issued: 0 };
        Arc::new(Self { capacity, state: Mutex::new(state) })
    }

    pub fn try_acquire(self: &Arc<Self>, claimant: &Claimant, weight: usize) -> Option<Permit> {
        let (weight, state) = (self.fitted(weight), &mut *self.state.lock());
        let fits = |holder: &Holder| holder.queue.is_empty() && holder.may_take(weight, state.free);
        if !state.holders.get(&claimant.user).map_or(weight <= state.free, fits) {
            return None;
        }
        state.free -= weight;
        state.holders.entry(claimant.user.clone()).or_default().held += weight;
        Some(self.permit(claimant, weight, None))
    }

    pub async fn acquire(self: &Arc<Self>, claimant: &Claimant, weight: usize) -> Permit {
        let (permit, granted) = self.enqueue(claimant, weight);
        let _ = granted.await;
        permit
    }

    /// Gives up once the user has released nothing for `patience`, since their own stalled calls
    /// may hold their share for ever.
    pub async fn acquire_unless_stuck(
        self: &Arc<Self>,
        claimant: &Claimant,
        weight: usize,
        patience: Duration,
    ) -> Option<Permit> {
        let releases = || self.state.lock().holders.get(&claimant.user).map(|it| it.releases);
        let (permit, mut granted) = self.enqueue(claimant, weight);
        loop {
            let before = releases();
            if timeout(patience, &mut granted).await.is_ok() {
                return Some(permit);
            } else if releases() == before {
                return None;
            }
        }
    }

    fn enqueue(
        self: &Arc<Self>,
        claimant: &Claimant,
        weight: usize,
    ) -> (Permit, oneshot::Receiver<()>) {
        let (weight, (wake, granted)) = (self.fitted(weight), oneshot::channel());
        let state = &mut *self.state.lock();
        let holder = state.holders.entry(claimant.user.clone()).or_default();
        if holder.queue.is_empty() {
            holder.last_round_by_connection.clear();
            state.turns.push_back(claimant.user.clone());
        }
        let round = holder.last_round_by_connection.entry(claimant.connection).or_default();
        *round = holder.round.max(*round + 1);
        state.tickets_issued += 1;
        let ticket = (*round, state.tickets_issued);
        holder.queue.insert(ticket, Waiter { weight, wake });
        state.grant();
        (self.permit(claimant, weight, Some(ticket)), granted)
    }

    /// A weight of 0 would not keep its holder on record, and one past a share could never be had.
    fn fitted(&self, weight: usize) -> usize {
        weight.min(self.capacity / 2).max(1)
    }

    fn permit(
        self: &Arc<Self>,
        claimant: &Claimant,
        weight: usize,
        ticket: Option<Ticket>,
    ) -> Permit {
        Permit { semaphore: Arc::clone(self), user: claimant.user.clone(), weight, ticket }
    }
}

impl State {
    /// Serves the first user whose next ticket fits, and sends them to the back, until none fits.
    fn grant(&mut self) {
        let mut place = 0;
        while let Some(holder) = self.turns.get(place).and_then(|user| self.holders.get_mut(user)) {
            let fits = holder
                .queue
                .values()
                .next()
                .is_some_and(|next| holder.may_take(next.weight, self.free));
            if fits && let Some(((round, _), Waiter { weight, wake })) = holder.queue.pop_first() {
                (self.free, holder.held, holder.round) =
                    (self.free - weight, holder.held + weight, round);
                let _ = wake.send(());
                let user = self.turns.remove(place).filter(|_| !holder.queue.is_empty());
                self.turns.extend(user);
            } else {
                place += 1;
            }
        }
    }
}

impl Permit {
    pub fn weight(&self) -> usize {
        self.weight
    }

    /// Whether anyone waits for the semaphore that this is from.
    pub fn is_wanted(&self) -> bool {
        !self.semaphore.state.lock().turns.is_empty()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let state = &mut *self.semaphore.state.lock();
        let Some(holder) = state.holders.get_mut(&self.user) else { return };
        if self.ticket.and_then(|ticket| holder.queue.remove(&ticket)).is_none() {
            holder.held -= self.weight;
            holder.releases += 1;
            state.free += self.weight;
        } else if holder.queue.is_empty() {
            state.turns.retain(|user| *user != self.user);
        }
        if holder.held == 0 && holder.queue.is_empty() {
            state.holders.remove(&self.user);
        }
        state.grant();
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use futures_util::future::join_all;
    use tokio::time::{Instant, sleep};

    use super::*;

    fn claimant(name: &str, connection: u64) -> Claimant {
        Claimant { user: User::Name(name.into()), connection }
    }

    #[test]
    fn each_user_gets_half_of_what_the_others_have_left() {
        let semaphore = FairSemaphore::new(16);
        let take_all = |name| {
            Vec::from_iter(std::iter::from_fn(|| semaphore.try_acquire(&claimant(name, 0), 1)))
        };
        let held = ["a", "b", "c", "d", "e", "f"].map(take_all);
        assert_eq!(held.each_ref().map(Vec::len), [8, 4, 2, 1, 1, 0]);
        drop(held);
        assert!(semaphore.state.lock().holders.is_empty());
        assert_eq!(
            semaphore.try_acquire(&claimant("a", 0), 99).map(|permit| permit.weight()),
            Some(8)
        );
    }

    #[tokio::test(start_paused = true)]
    async fn users_take_turns_and_so_do_the_connections_of_one() {
        let (semaphore, served) = (FairSemaphore::new(1), Mutex::new(String::new()));
        let work = async |(name, connection): (&str, u64)| {
            let _permit = semaphore.acquire(&claimant(name, connection), 1).await;
            *served.lock() += &format!("{name}{connection} ");
            sleep(Duration::from_secs(1)).await;
        };
        join_all([("a", 1), ("a", 1), ("a", 1), ("a", 1), ("a", 2), ("b", 3), ("b", 3)].map(work))
            .await;
        assert_eq!(*served.lock(), "a1 a1 b3 a2 b3 a1 a1 ");
    }

    #[tokio::test]
    async fn a_waiter_that_leaves_takes_nothing_with_it() {
        let (semaphore, user) = (FairSemaphore::new(2), claimant("a", 0));
        let held = semaphore.acquire(&user, 1).await;
        let mut waiters = [(); 2].map(|()| Box::pin(semaphore.acquire(&user, 1)));
        assert!(
            waiters.iter_mut().all(|waiter| waiter.now_or_never().is_none()) && held.is_wanted()
        );
        // The first waiter is granted its permit, and never comes to take it.
        drop(held);
        drop(waiters);
        let state = semaphore.state.lock();
        assert_eq!((state.free, state.holders.len(), state.turns.len()), (2, 0, 0));
    }

    #[tokio::test(start_paused = true)]
    async fn a_waiter_gives_up_only_when_its_user_releases_nothing() {
        let (semaphore, user, patience) =
            (FairSemaphore::new(2), claimant("a", 0), Duration::from_secs(10));
        let work = async |_| {
            let permit = semaphore.acquire_unless_stuck(&user, 1, patience).await;
            sleep(patience / 2).await;
            permit.is_some()
        };
        assert!(join_all((0..9).map(work)).await.into_iter().all(|was_served| was_served));

        let (_stalled, started) = (semaphore.acquire(&user, 1).await, Instant::now());
        assert!(semaphore.acquire_unless_stuck(&user, 1, patience).await.is_none());
        assert_eq!(started.elapsed(), patience);
    }
}
