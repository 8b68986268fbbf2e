//! Which disk a number or a size means.

use crate::notation::options::DiskNumbers;
use crate::notation::unreadable::{Cause, ReadError};
use crate::notation::vocabulary::Size;
use crate::notation::written::WrittenMove;
use crate::piece::MAX_DISKS;

/// The disk from 1, which the puzzle need not have. `ignore` is the caller's to mind.
#[inline]
pub(super) fn numbered(number: u8, numbering: DiskNumbers, disks: u8) -> Option<u8> {
    let disk = match numbering {
        DiskNumbers::FromOne | DiskNumbers::Ignore => number,
        DiskNumbers::FromZero => number.checked_add(1)?,
        DiskNumbers::LargestFirst => (disks + 1).checked_sub(number).filter(|_| number > 0)?,
    };
    (1..=MAX_DISKS).contains(&disk).then_some(disk)
}

/// `small` is one disk among three, but not among ten.
fn sized(size: Size, disks: u8) -> Option<u8> {
    match size {
        Size::Smallest => Some(1),
        Size::Largest => Some(disks),
        Size::SecondSmallest => (disks >= 2).then_some(2),
        Size::SecondLargest => (disks >= 2).then_some(disks - 1),
        Size::Small => (disks <= 3).then_some(1),
        Size::Large => (disks <= 3).then_some(disks),
        Size::Medium => (disks == 3).then_some(2),
        Size::Smaller => (disks == 2).then_some(1),
        Size::Larger => (disks == 2).then_some(2),
    }
}

/// The disk that a move names, or 0.
#[inline(always)]
pub(super) fn of(
    written: &WrittenMove,
    numbering: DiskNumbers,
    disks: u8,
) -> Result<u8, ReadError> {
    let unknown = || Cause::UnknownDisk.at(written.line);
    let by_number = match written.disk.filter(|_| numbering != DiskNumbers::Ignore) {
        Some(number) => numbered(number, numbering, disks).ok_or_else(unknown)?,
        None => 0,
    };
    match written.size.map(|size| sized(size, disks)) {
        None => Ok(by_number),
        Some(Some(disk)) if by_number == 0 || by_number == disk => Ok(disk),
        Some(None) if by_number != 0 => Ok(by_number),
        Some(Some(disk)) => Err(unknown().saying(format_args!(
            "the size says disk {disk}, but the number says disk {by_number}"
        ))),
        Some(None) => Err(unknown().saying(format_args!(
            "among {disks} disks this size is no single one; give its number"
        ))),
    }
}
