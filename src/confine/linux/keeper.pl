# Process 1 of a sandbox. It starts the program, sees its writes and connections through seccomp's notifications, and
# tells `keeper.ts`, which is outside. Node cannot make these system calls. It loads no module, to start in 2 ms.
use strict;

my ($EACCES, $EROFS, $AT_FDCWD, $AF_INET, $AF_INET6, $SOCK_STREAM) = (13, 30, -100, 2, 10, 1);
my ($NOTIF_RECV, $NOTIF_SEND, $NOTIF_SET_FLAGS) = (0xc0502100, 0xc0182101, 0x40082104);
my @RELAYED = qw(HUP INT QUIT TERM USR1 USR2);

# Settings are pairs of NUL-ended fields, and a name may repeat.
my %given;
{
  open(my $file, '<', shift @ARGV) or die "its settings are missing: $!\n";
  local $/ = "\0";
  chomp(my @fields = <$file>);
  while (my ($name, $value) = splice @fields, 0, 2) { push @{ $given{$name} }, $value }
}
my %call = @{ $given{call} };
my %watched = map { my ($number, @uses) = split; ($number => \@uses) } @{ $given{watch} };
my ($guarded, %above_guarded);

open(my $channel, '+<&=', $ENV{NODE_CHANNEL_FD}) or die "its channel is missing: $!\n";
fcntl($channel, 2, 1);    # Closed on exec.
my (%heard, %served, %held, %reported);
$0 = 'scopegate-keeper';

sub tell_outside { syswrite $channel, qq("@_"\n) }

# In the form in which Node passes a socket between processes.
sub hand_over {
  my ($socket, $type, $text) = @_;
  my $line = qq({"cmd":"NODE_HANDLE","type":"$type","msg":"$text"}\n);
  my $vector = pack 'PQ', $line, length $line;
  my $rights = pack 'Qiiix4', 20, 1, 1, fileno $socket;
  syscall($call{sendmsg} + 0, fileno $channel, my $header = pack('x16PQPQx8', $vector, 1, $rights, length $rights), 0);
}

sub loopback {
  my ($family, $port) = @_;
  socket(my $socket, $family, $SOCK_STREAM, 0) or return;
  return ($socket, $family == $AF_INET ? pack('SnC4x8', $family, $port, 127, 0, 0, 1) : pack('Snx19Cx4', $family, $port, 1));
}

# What connects to this port inside is accepted outside.
sub open_port {
  my ($port) = @_;
  for my $family ($AF_INET, $AF_INET6) {
    my ($socket, $address) = loopback($family, $port) or next;
    hand_over($socket, 'net.Server', "port $port") if bind($socket, $address) && listen($socket, 512);
  }
  $served{$port} = 1;
}

sub dial {
  my ($port) = @_;
  for my $family ($AF_INET, $AF_INET6) {
    my ($socket, $address) = loopback($family, $port) or next;
    setsockopt($socket, 1, 21, pack 'qq', 2, 0);    # A full queue must not stall the keeper.
    return hand_over($socket, 'net.Socket', 'dialled') if connect($socket, $address);
  }
  tell_outside('dialled');
}

sub borrow {
  my ($process, $descriptor) = @_;
  open(my $handle, '<&=', syscall($call{pidfd_open} + 0, $process + 0, 0)) or return;
  open(my $copy, '<&=', syscall($call{pidfd_getfd} + 0, fileno $handle, $descriptor + 0, 0)) or return;
  return $copy;
}

sub socket_of {
  my ($thread, $descriptor) = @_;
  open(my $status, '<', "/proc/$thread/status") or return;
  return borrow((map { /^Tgid:\s*(\d+)/ } <$status>)[0], $descriptor);
}

sub peek {
  my ($thread, $address, $length) = @_;
  open(my $memory, '<', "/proc/$thread/mem") or return;
  sysseek($memory, $address, 0) && sysread($memory, my $bytes, $length) or return;
  return $bytes;
}

# As the kernel would for that thread.
sub resolve {
  my ($thread, $folder, $path, $follows) = @_;
  my $from = $path =~ m{^/} ? 'root' : $folder == $AT_FDCWD ? 'cwd' : "fd/$folder";
  my ($root, $at) = map { (readlink("/proc/$thread/$_") // '') =~ s{^/\z}{}r } 'root', $from;
  my ($links, @names) = (0, split m{/}, $path);
  while (defined(my $name = shift @names)) {
    next if $name eq '' || $name eq '.' || ($name eq '..' && $at eq $root);
    if ($name eq '..') { $at =~ s{/[^/]*\z}{}; next }
    $name = $thread if $at eq '/proc' && $name =~ /^(thread-)?self\z/;
    my $target = (@names || $follows) && $links < 40 ? readlink "$at/$name" : undef;
    if (!defined $target) { $at .= "/$name"; next }
    $links++;
    $at = $root if $target =~ m{^/};
    unshift @names, split m{/}, $target;
  }
  return $at;
}

sub report {
  my ($kind, $bytes) = @_;
  tell_outside($kind, unpack 'H*', $bytes) if keys %reported < 200 && !$reported{$bytes}++;
}

# Mounts refuse a write to what exists. This refuses to make a guarded file that does not, and reports both.
sub check_write {
  my ($thread, $use, $folder, $pointer) = @_;
  my $named = peek($thread, $pointer, 4096) // return $EACCES;
  $named =~ s/\0.*//s;
  my $path = resolve($thread, $folder, $named, $use eq 'open');
  my $exists = lstat $path;
  return 0 if $exists ? $use eq 'make' : $use eq 'remove';
  my $refused = $path =~ $guarded || ($use eq 'move' && $above_guarded{ lc $path });
  my $hidden = $exists && -c _ && $path !~ m{^/dev/};    # A hidden file has a device mounted over it.
  my $nearest = $exists && !-l _ ? $path : $path =~ s{[^/]*\z}{}r;
  my $read_only = $named !~ m{^/(dev|proc)/} && syscall($call{faccessat} + 0, $AT_FDCWD, "$nearest", 2) < 0 && $! == $EROFS;
  report('write', $path) if $refused || $hidden || $read_only;
  return $refused ? $EROFS : 0;
}

# Returns nothing if the call is held until the outside has decided.
sub check_connect {
  my ($id, $thread, $descriptor, $pointer) = @_;
  my ($family, $port, $rest) = unpack 'Sna*', peek($thread, $pointer, 24) // return 0;
  return 0 unless $family == $AF_INET || $family == $AF_INET6;
  my $address = $family == $AF_INET ? substr($rest, 0, 4) : substr($rest, 4, 16) =~ s/^\0{10}\xff\xff//r;
  my $is_loopback = length $address == 4 ? $address =~ /^(\x7f|\0{4})/ : $address =~ /^\0{15}[\0\1]/;
  return 0 if $is_loopback && $served{$port};
  if ($port == 53) { report('lookup', 'a'); return 0 }
  my $socket = socket_of($thread, $descriptor) or return 0;
  return 0 unless unpack('i', getsockopt($socket, 1, 3) // '') == $SOCK_STREAM;
  if (!$is_loopback) { report('direct', pack('n', $port) . $address); return 0 }
  tell_outside('knock', $port) if push(@{ $held{$port} }, $id) == 1;
  return;
}

sub note_listening {
  my $socket = socket_of(@_) or return 0;
  my ($family, $port) = unpack 'Sn', getsockname($socket) // '';
  tell_outside('listening', $port) if ($family == $AF_INET || $family == $AF_INET6) && $port && !$served{$port}++;
  return 0;
}

sub learn_guarded {
  my @paths = @{ $given{guard} };
  $guarded = join '|', '(?!)', map { quotemeta } @paths;
  $guarded = qr{^(?:$guarded)(?:/|\z)}i;
  for my $path (map { lc } @paths) { 1 while $path =~ s{(?<=.)/[^/]*\z}{}s && !$above_guarded{$path}++ }
}

sub start_program {
  pipe(my $from_child, my $to_keeper) && pipe(my $from_keeper, my $to_child) or die "$!\n";
  my $child = fork // die "$!\n";
  if ($child) {
    close $to_keeper;
    sysread($from_child, my $descriptor, 16) or exit 1;
    my $notices = borrow($child, $descriptor) or die "it may not watch the program, which needs Linux 5.6: $!\n";
    syscall($call{prctl} + 0, 4, 0);    # Not dumpable, so the program cannot trace this process.
    syscall($call{ioctl} + 0, fileno $notices, $NOTIF_SET_FLAGS, 1);    # Faster, from Linux 6.6.
    tell_outside('started');
    syswrite $to_child, 'go';
    return ($child, $notices);
  }
  close $to_child;
  my $filter = pack 'H*', $given{filter}[0];
  my $program = pack 'Sx6P', length($filter) / 8, $filter;
  # From Linux 5.19, a signal need not interrupt a call that is being looked at.
  my $descriptor = syscall($call{seccomp} + 0, 1, 8 | 32, $program);
  $descriptor = syscall($call{seccomp} + 0, 1, 8, $program) if $descriptor < 0;
  die "seccomp's notifications cannot be used, perhaps because this is a sandbox already: $!\n" if $descriptor < 0;
  syswrite $to_keeper, $descriptor;
  sysread($from_keeper, my $go, 2) or exit 1;
  $SIG{$_} = 'DEFAULT' for @RELAYED;
  %ENV = map { split /=/, $_, 2 } @{ $given{env} };
  exec { $ARGV[0] } @ARGV;
  my $code = $! == 2 ? 127 : 126;
  print STDERR "scopegate: $ARGV[0]: $!\n";
  exit $code;
}

open_port($given{proxy}[0]);
my ($program, $notices) = start_program();
$SIG{$_} = sub { $heard{ $_[0] }++ } for @RELAYED;
$SIG{CHLD} = sub { };
# While the program loads. Its first write waits for this.
learn_guarded();

sub answer {
  my ($id, $error) = @_;
  syscall($call{ioctl} + 0, fileno $notices, $NOTIF_SEND, my $reply = pack 'a8qiL', $id, 0, -$error, $error ? 0 : 1);
}

sub take_notice {
  my $notice = "\0" x 80;
  return if syscall($call{ioctl} + 0, fileno $notices, $NOTIF_RECV, $notice) < 0;
  my ($id, $thread, $number, @args) = unpack 'a8Lx4lx12Q6', $notice;
  my @integers = map { unpack 'l', pack 'L', $_ & 0xffffffff } @args;
  my $error = 0;
  for (@{ $watched{$number} }) {
    my ($use, $folder, $path) = split /:/;
    $error ||= $use eq 'listen' ? note_listening($thread, $integers[0])
      : $use eq 'connect' ? check_connect($id, $thread, $integers[0], $args[1]) // return
      : check_write($thread, $use, $folder eq '' ? $AT_FDCWD : $integers[$folder], $args[$path]);
  }
  answer($id, $error);
}

sub take_order {
  my ($order, $subject) = @_;
  # Not before it is told to, since Node may drop what it has not read when the channel closes.
  exit 0 if $order eq 'leave';
  return dial($subject) if $order eq 'dial';
  # A signal for the whole process group has reached the program already.
  return delete $heard{$subject} || kill $subject, $program if $order eq 'signal';
  open_port($subject) if $order eq 'open';
  answer($_, 0) for @{ delete $held{$subject} // [] };
}

my $orders = '';
while (1) {
  while ((my $ended = waitpid -1, 1) > 0) {
    tell_outside('ended', $?, kill(0, -1) ? 'early' : 'alone') if $ended == $program;
  }
  my $ready = '';
  vec($ready, fileno $_, 1) = 1 for $channel, $notices;
  # The time-out covers a child that ends just before the wait begins.
  next if select($ready, undef, undef, 0.05) <= 0;
  take_notice() if vec $ready, fileno $notices, 1;
  next unless vec $ready, fileno $channel, 1;
  (sysread($channel, $orders, 4096, length $orders) // next) or exit 1;
  while ($orders =~ s/^(.*)\n//) { take_order("$1", "$2") if $1 =~ /^"(\w+) (\w+)"/ }
}
