# Prints each node in the group "missiles" at every physics tick. Add it as an autoload, so that it runs before
# anything moves. A node that is not a RigidBody2D needs a `velocity`.
#
#   godot --headless --fixed-fps 60 > game.log
#   carom check level.toml --trace game.log --row 'carom {tick} {missile} {x} {y} {vx} {vy}' --missile-radius 4
extends Node

var tick: int = 0
var ids: Dictionary = {} # Numbered as they first appear, since instance ids differ from run to run.

func _physics_process(_delta: float) -> void:
	for missile in get_tree().get_nodes_in_group("missiles"):
		var instance: int = missile.get_instance_id()
		if not ids.has(instance):
			ids[instance] = ids.size()
		var p: Vector2 = missile.global_position
		var v: Vector2 = missile.linear_velocity if missile is RigidBody2D else missile.velocity
		print("carom %d %d %f %f %f %f" % [tick, ids[instance], p.x, p.y, v.x, v.y])
	tick += 1
