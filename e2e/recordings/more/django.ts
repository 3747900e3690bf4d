// Django's admin over an evening school's own models.
import { startDjango } from '../../support/apps.ts';

const MODELS = `from django.db import models
class Course(models.Model):
    title = models.CharField(max_length=80)
    starts = models.DateField()
    level = models.CharField(max_length=20, choices=[(s, s) for s in ['Beginner', 'Intermediate', 'Advanced']])
    seats = models.PositiveIntegerField()
    def __str__(self): return self.title
class Student(models.Model):
    name = models.CharField(max_length=80)
    email = models.EmailField()
    balance = models.DecimalField(max_digits=8, decimal_places=2, default=0)
    def __str__(self): return self.name
class Invoice(models.Model):
    number = models.CharField(max_length=20)
    month = models.CharField(max_length=20, choices=[(s, s) for s in ['January', 'February', 'March']])
    sent = models.BooleanField(default=False)
    def __str__(self): return self.number
class Booking(models.Model):
    course = models.ForeignKey(Course, models.CASCADE)
    attendee = models.CharField(max_length=80)
    paid = models.BooleanField(default=False)
    def __str__(self): return self.attendee
`;
const ADMIN = `from django.contrib import admin
from .models import *
class Bookings(admin.TabularInline): model = Booking; extra = 0
@admin.action(description='Mark selected invoices as sent')
def send(self, request, chosen): self.message_user(request, f'{chosen.update(sent=True)} invoices were marked as sent.')
admin.site.register(Course, list_display=['title', 'starts', 'level'], save_as=True, inlines=[Bookings])
admin.site.register(Student, list_display=['name', 'email'], search_fields=['name', 'email'], readonly_fields=['balance'])
admin.site.register(Invoice, list_display=['number', 'month', 'sent'], list_filter=['month'], actions=[send])
`;
const SEED = `for title, seats in [('Pottery', 8), ('Spanish', 14), ('Woodwork', 6), ('Choir', 30)]:
    course = Course.objects.create(title=title, starts='2030-09-02', level='Beginner', seats=seats)
names = ['Alma Reyes', 'Boris Lund', 'Chen Wei', 'Dora Katz', 'Emil Novak', 'Farah Aziz']
for n, name in enumerate(names):
    Student.objects.create(name=name, email=name.split()[0].lower() + '@example.test', balance=41.5 + n * 37)
    Booking.objects.create(course=course, attendee=name, paid=n % 2)
for n, month in enumerate(['January'] * 4 + ['February'] * 3 + ['March'] * 5):
    Invoice.objects.create(number=f'INV-{700 + n}', month=month)`;
const DUMP = `for c in Course.objects.order_by('id'): print(f'course {c}|{c.starts}|{c.level}|{c.seats}')
for b in Booking.objects.order_by('id'): print(f'booking {b.course}|{b}')
for i in Invoice.objects.order_by('id'): print(f'invoice {i}|{i.sent}')`;

export const django = {
  start: (scope) => startDjango(scope, { store: { models: MODELS, admin: ADMIN, seed: SEED } }),
  read: async ({ shell }) => (await shell(DUMP)).split('\n'),
  jobs: {
    'copy a course with "Save as new"': {
      path: '/admin/store/course/',
      async record({ click, enter, choose, link, button, point }) {
        await click(link('Pottery'));
        await enter('#id_title', 'Clay and glazes');
        await enter('#id_starts', '2031-01-13');
        await choose('#id_level', 'Intermediate');
        await click(button('Save as new'));
        await point('Success text', '.messagelist .success');
      },
      others: {
        Pottery: 'Woodwork',
        'Clay and glazes': 'Cabinet making',
        '2031-01-13': '2031-04-07',
        Intermediate: 'Advanced',
      },
      gains: ['course Cabinet making|2031-04-07|Advanced|6'],
    },
    "mark all of a month's invoices as sent": {
      path: '/admin/store/invoice/',
      async record({ click, choose, link, button, point }) {
        await click(link('January'));
        await click('#action-toggle');
        await choose('[name=action]', 'Mark');
        await click(button('Go'));
        await point('Success text', '.messagelist li');
      },
      others: { January: 'February' },
      gains: [704, 705, 706].map((number) => `invoice INV-${number}|True`),
      loses: [704, 705, 706].map((number) => `invoice INV-${number}|False`),
    },
    'take an attendee off a course': {
      path: '/admin/store/course/',
      async record({ page, click, link, button, point }) {
        await click(link('Choir'));
        await click(
          page.locator('tr.has_original', { hasText: 'Boris Lund' }).locator('.delete input'),
        );
        await click(button('Save'));
        await point('Success text', '.messagelist .success');
      },
      others: { 'Boris Lund': 'Emil Novak' },
      loses: ['booking Choir|Emil Novak'],
    },
    "look up a student's balance by their email address": {
      path: '/admin/',
      async record({ click, enter, press, link, point }) {
        await click(link('Students'));
        await enter('#searchbar', 'chen@example.test');
        await press('Enter');
        await click('#result_list tbody th a');
        await point('A value', '.field-balance .readonly');
      },
      others: { 'chen@example.test': 'farah@example.test' },
      says: /Done[^]*226\.50/,
    },
  },
};
