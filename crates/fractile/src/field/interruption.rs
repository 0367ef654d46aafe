//! Lets long work that is done with a field, such as marching or meshing, obey the field's interrupt.

use super::Field;
use crate::Error;

impl Field {
    /// Whether an [interruptible](Self::interruptible) field is to stop. Once it is, it stays so.
    pub(crate) fn is_interrupted(&self) -> bool {
        self.context.should_stop()
    }

    /// Fails with [`Error::Interrupted`] if the field is to stop.
    pub(crate) fn check_not_interrupted(&self) -> Result<(), Error> {
        if self.is_interrupted() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
