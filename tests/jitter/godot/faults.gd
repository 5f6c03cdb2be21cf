# Moves one point with each known fault, under unsteady frames, and logs them all.
# tests/jitter/test_godot.py runs it, and sets the options through the environment.
extends Spatial

const FRAMES = 500
const HITCH_EVERY = 110
const VELOCITY = Vector3(3.7, 0, -1.3)

var at = {}
var deltas = []
var elapsed = 0.0
var previous_step = Vector3()
var now = 0.0
var stamped_frame = -1
var thrown = RigidBody.new()


func option(name):
	return float(OS.get_environment(name))


func _ready():
	seed(int(option("SEED")))
	Engine.physics_jitter_fix = option("JITTER_FIX")
	Engine.iterations_per_second = int(option("PHYSICS_RATE"))
	for name in ["healthy", "stepped", "per_frame", "clamped", "averaged", "lerped", "stalling"]:
		at[name] = Vector3()
	thrown.linear_velocity = Vector3(2, 20, 1)
	var collider = CollisionShape.new()
	collider.shape = SphereShape.new()
	thrown.add_child(collider)
	add_child(thrown)


# Physics steps come first in a frame that has any, so either callback may be the first.
func stamp():
	if stamped_frame != Engine.get_idle_frames():
		stamped_frame = Engine.get_idle_frames()
		now = OS.get_ticks_usec() / 1e6


func _physics_process(delta):
	stamp()
	previous_step = at.stepped
	at.stepped += VELOCITY * delta


func _process(delta):
	stamp()
	move(delta)
	var line = "time: %.6f" % now
	for name in at:
		line += " %s: (%.7f, %.7f, %.7f)" % [name, at[name].x, at[name].y, at[name].z]
	print(line)

	var frame = len(deltas)
	if frame == FRAMES:
		get_tree().quit()
	elif frame % HITCH_EVERY == HITCH_EVERY / 2:
		OS.delay_msec(int(option("HITCH_MS")))
	else:
		OS.delay_usec(int(1000 * option("WORK_MS") * rand_range(0.5, 1.5)))


func move(delta):
	elapsed += delta
	deltas.push_front(delta)
	var recent = deltas.slice(0, 4)
	for past in recent:
		at.averaged += VELOCITY * past / len(recent)
	at.late = at.healthy
	at.healthy += VELOCITY * delta
	at.circling = 3 * Vector3(cos(2.5 * elapsed), sin(2.5 * elapsed), 0)
	at.interpolated = previous_step.linear_interpolate(
		at.stepped, Engine.get_physics_interpolation_fraction()
	)
	at.thrown = thrown.translation
	at.per_frame += VELOCITY / 60
	at.clamped += VELOCITY * min(delta, 0.04)
	at.lerped = at.lerped.linear_interpolate(at.healthy, 0.15)
	at.pixels = (16 * at.circling).round()
	if len(deltas) % 25 >= 4:
		at.stalling = at.healthy
