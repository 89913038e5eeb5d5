# A ball that meets a wall's face after 0.5 s, logged. A unit is 100 pixels.
extends SceneTree

var ticks = 0

func add(body, shape):
	var collider = CollisionShape2D.new()
	collider.shape = shape
	body.add_child(collider)
	body.physics_material_override = PhysicsMaterial.new()
	body.physics_material_override.bounce = 1
	body.physics_material_override.friction = 0
	root.add_child(body)

func _initialize():
	root.add_child(load("res://godot_logger.gd").new())
	var wall = StaticBody2D.new()
	var box = RectangleShape2D.new()
	wall.position = Vector2(360, 0)
	box.extents = Vector2(50, 500)
	add(wall, box)
	var ball = RigidBody2D.new()
	ball.gravity_scale = 0
	ball.linear_damp = 0
	ball.linear_velocity = Vector2(600, 200)
	ball.add_to_group("missiles")
	add(ball, CircleShape2D.new())

func _iteration(_delta):
	ticks += 1
	if ticks > 60:
		quit()
