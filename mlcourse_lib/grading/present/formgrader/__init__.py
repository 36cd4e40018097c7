"""What Formgrader and Assignment List need to work offline, and to say plainly what is wrong."""
